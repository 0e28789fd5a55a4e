/** The controllers of Jobs and CronJobs, and the one that deletes finished Jobs. */
@NullMarked
package io.towtank.plugins.controllers.job;

import org.jspecify.annotations.NullMarked;
