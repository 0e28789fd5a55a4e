/** The life of PersistentVolumes and their claims: binding, provisioning, protection and reclaiming. */
@NullMarked
package io.towtank.plugins.controllers.volume;

import org.jspecify.annotations.NullMarked;
