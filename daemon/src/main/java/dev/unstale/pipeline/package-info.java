/**
 * Carries committed changes to the cache, and keeps the guarantees.
 *
 * <p>A change takes this path:
 *
 * <ol>
 *   <li>{@code Batcher}, on the reader's thread, runs the rules and sends a batch's first pass.
 *   <li>{@code Passes}, on a thread of its own, learns from {@code Visibility} when readers could
 *       see the batch. It then starts the batch's {@code Lookups}, has {@code Merger} join it with
 *       its neighbours and {@code Repeats} send the last pass, and tells the {@code Sweeper} of
 *       rules whose keys are unknown.
 *   <li>{@code Session}, on the main thread, writes the position of the last finished batch to the
 *       cache as a {@code Checkpoint}, and only then confirms it to the database.
 * </ol>
 *
 * <p>One invariant holds it together: for each rule that a checkpoint calls fresh, every change up
 * to its position has had its last pass. So nothing needs to be saved when something fails. The
 * session ends, and the {@code Daemon} starts another from what the cache vouches for.
 */
@NullMarked
package dev.unstale.pipeline;

import org.jspecify.annotations.NullMarked;
