/** kube-controller-manager: the component {@code controllers}, and its settings. */
@NullMarked
package io.towtank.plugins.controllers;

import org.jspecify.annotations.NullMarked;
