package io.towtank.scenarios.operator;

/** A program that wraps a user's reconcilers. It names no type of the SDK, so it loads without it. */
interface SdkProgram extends OperatorProgram {
    /** The user's class that makes the reconcilers. */
    Class<?> origin();
}
