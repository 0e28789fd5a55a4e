/** Works out, from the pods of a dump, the objects that the dump lacks. */
@NullMarked
package io.towtank.plugins.controllers.dump;

import org.jspecify.annotations.NullMarked;
