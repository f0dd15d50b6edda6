package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/**
 * Sends the daemon's own lines to standard error. Libraries stay silent: their failures reach us as
 * exceptions, and their messages may quote keys. Logback finds this class as a service.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setContext(loggers);
    encoder.setCharset(UTF_8);
    encoder.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %msg%n");
    encoder.start();
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(loggers);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    loggers.getLogger("dev.unstale").setLevel(Level.INFO);
    // pgjdbc logs through the JDK.
    java.util.logging.LogManager.getLogManager().reset();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}
