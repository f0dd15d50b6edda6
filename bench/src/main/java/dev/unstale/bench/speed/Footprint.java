package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What a process costs, as Linux accounts for it. */
final class Footprint {

  private Footprint() {}

  /** The share of one core, after a pause in which a second pass can finish. */
  static double idleCpuPercent(Contender contender, Duration window) throws InterruptedException {
    Thread.sleep(2000);
    Duration before = cpu(contender);
    Thread.sleep(window.toMillis());
    return 100.0 * cpu(contender).minus(before).toMillis() / window.toMillis();
  }

  /** The most that was ever resident, in MB of 2^20 bytes. */
  static double peakMegabytes(Contender contender) throws IOException {
    return megabytes(contender, "VmHWM:");
  }

  static double residentMegabytes(Contender contender) throws IOException {
    return megabytes(contender, "VmRSS:");
  }

  private static double megabytes(Contender contender, String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + contender.pid() + "/status")).stream()
        .filter(line -> line.startsWith(field))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
        .findAny()
        .orElseThrow();
  }

  private static Duration cpu(Contender contender) {
    return ProcessHandle.of(contender.pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow();
  }
}
