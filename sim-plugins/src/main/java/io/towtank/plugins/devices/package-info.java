/**
 * Dynamic Resource Allocation: what the scheduler, the claim controller and the autoscaler share. It reads claims and
 * slices, keeps track of the devices that are taken, and searches for an allocation.
 */
@NullMarked
package io.towtank.plugins.devices;

import org.jspecify.annotations.NullMarked;
