package dev.unstale.client;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** What the families of one connection share. */
record Parts(
    Store store,
    Mark mark,
    @Nullable NearCache near,
    DirectLoads direct,
    ExecutorService reloaders,
    WhenUnsure whenUnsure,
    MeterRegistry registry,
    Clock clock) {}
