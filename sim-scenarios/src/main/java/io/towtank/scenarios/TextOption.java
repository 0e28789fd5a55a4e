package io.towtank.scenarios;

/** How an answer is written for people. Without any it is plain, and long lists are cut short. */
public enum TextOption {
    /** Every row and line, as with {@code --all}. */
    ALL,
    /** With ANSI colours. */
    COLOUR,
    /** A result also shows what nodes and pods use at its end, as with {@code --top}. Other answers ignore it. */
    TOP
}
