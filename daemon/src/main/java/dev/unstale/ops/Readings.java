package dev.unstale.ops;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The meters at one moment. The status is read from them, so that it agrees with the dashboards.
 */
final class Readings {
  private final Map<List<String>, Double> values = new HashMap<>();

  Readings(MeterRegistry registry) {

    registry.forEachMeter(
        meter -> {
          String name = meter.getId().getName();
          if (name.startsWith("unstale.") && !(meter instanceof Timer)) {
            double value = meter.measure().iterator().next().getValue();
            List<String> key = new ArrayList<>(List.of(name));
            values.merge(List.of(name), value, Double::sum);
            meter.getId().getTagsAsIterable().forEach(tag -> key.add(tag.getValue()));
            if (key.size() > 1) {
              values.put(key, value);
            }
          }
        });
  }

  /**
   * A meter by its name and its labels' values in the labels' order, or by name alone their sum.
   */
  Optional<Double> find(String... nameAndLabels) {
    return Optional.ofNullable(values.get(List.of(nameAndLabels))).filter(value -> !value.isNaN());
  }

  double get(String... nameAndLabels) {
    return find(nameAndLabels).orElse(0.0);
  }

  long count(String... nameAndLabels) {
    return (long) get(nameAndLabels);
  }
}
