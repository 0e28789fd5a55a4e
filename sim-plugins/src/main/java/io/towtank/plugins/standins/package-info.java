/** Stand-ins for operators, which run the pods of a custom resource as a Deployment or a StatefulSet would. */
@NullMarked
package io.towtank.plugins.standins;

import org.jspecify.annotations.NullMarked;
