/** The controllers that delete what has lost its owner, its node, its namespace or its definition. */
@NullMarked
package io.towtank.plugins.controllers.garbage;

import org.jspecify.annotations.NullMarked;
