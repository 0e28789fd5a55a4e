/** Keeps the accounts of availability, from the journal and the life of machines. */
@NullMarked
package io.towtank.core.availability.ledger;

import org.jspecify.annotations.NullMarked;
