<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- Servers die on purpose here, and each attempt to reconnect would be a warning. -->
  <logger name="io.lettuce" level="OFF"/>
  <logger name="io.netty.util.concurrent" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="errors"/>
  </root>
</configuration>
