/** KEDA, as the component {@code keda}: its operator and its metrics adapter, for ScaledObjects. It follows KEDA 2.20. */
@NullMarked
package io.towtank.plugins.keda;

import org.jspecify.annotations.NullMarked;
