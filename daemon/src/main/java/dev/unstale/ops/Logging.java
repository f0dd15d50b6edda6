package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.slf4j.LoggerFactory;

/**
 * Sends the daemon's own lines to standard error. Libraries stay silent: their failures reach us as
 * exceptions, and their messages may quote keys. Logback finds this class as a service.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private interface Format {
    String line(String time, Level level, String message);
  }

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    // A server's message may span lines.
    writeAs(
        loggers,
        (time, level, message) ->
            "%s %-5s %s".formatted(time, level, message.replaceAll("\\s*\\R\\s*", " ")));
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    loggers.getLogger("dev.unstale").setLevel(Level.INFO);
    // pgjdbc logs through the JDK.
    java.util.logging.LogManager.getLogManager().reset();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** From now on, each line is a JSON object. */
  public static void useJson() {
    writeAs(
        (LoggerContext) LoggerFactory.getILoggerFactory(),
        (time, level, message) ->
            JsonNodeFactory.instance
                .objectNode()
                .put("time", time)
                .put("level", level.toString())
                .put("message", message)
                .toString());
  }

  private static void writeAs(LoggerContext loggers, Format format) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(loggers);
    encoder.setCharset(UTF_8);
    encoder.setLayout(
        new LayoutBase<>() {
          @Override
          public String doLayout(ILoggingEvent event) {
            return format.line(
                    TIME.format(event.getInstant()), event.getLevel(), event.getFormattedMessage())
                + "\n";
          }
        });
    encoder.start();
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(loggers);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
  }
}
