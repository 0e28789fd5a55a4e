/** Karpenter, which follows its release 1.8. Only its settings are public. */
@NullMarked
package io.towtank.plugins.karpenter;

import org.jspecify.annotations.NullMarked;
