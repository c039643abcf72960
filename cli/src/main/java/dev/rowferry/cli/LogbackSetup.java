package dev.rowferry.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;

/** Configures Logback in code, since reading XML would cost more than the rest of start-up. */
public final class LogbackSetup extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            Logging.log(
                severity(event.getLevel()),
                event.getLoggerName(),
                event.getFormattedMessage(),
                event.getThrowableProxy() instanceof ThrowableProxy proxy
                    ? proxy.getThrowable()
                    : null);
          }
        };
    appender.setContext(loggers);
    appender.start();
    // What libraries have to say reaches the user as a failure, once.
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Logging.verbose() ? Level.WARN : Level.OFF);
    root.addAppender(appender);
    loggers.getLogger("dev.rowferry").setLevel(Logging.verbose() ? Level.DEBUG : Level.INFO);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static Logging.Severity severity(Level level) {
    return switch (level.toInt()) {
      case Level.ERROR_INT -> Logging.Severity.ERROR;
      case Level.WARN_INT -> Logging.Severity.WARNING;
      case Level.INFO_INT -> Logging.Severity.INFO;
      default -> Logging.Severity.DEBUG;
    };
  }
}
