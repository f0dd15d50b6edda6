package dev.unstale.ops;

import com.sun.management.OperatingSystemMXBean;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.lang.management.ManagementFactory;

/** The meters of the process itself. */
final class ProcessMeters {
  private ProcessMeters() {}

  static void register(String version, MeterRegistry registry) {
    Gauge.builder("unstale.build.info", () -> 1)
        .description("The daemon's version")
        .tag("version", version)
        .register(registry);
    // Micrometer's own names for this break Prometheus's conventions, and read several files a
    // scrape.
    FunctionCounter.builder(
            "process.cpu.seconds",
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean(),
            system -> system.getProcessCpuTime() / 1e9)
        .description("CPU time that the process has used")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }
}
