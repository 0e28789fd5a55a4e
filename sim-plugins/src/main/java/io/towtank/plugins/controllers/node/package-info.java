/** What the control plane does about nodes that fail, are cordoned or are tainted. */
@NullMarked
package io.towtank.plugins.controllers.node;

import org.jspecify.annotations.NullMarked;
