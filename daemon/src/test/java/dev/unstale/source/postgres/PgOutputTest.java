package dev.unstale.source.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.source.ChangeListener;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class PgOutputTest {
  /** The reader naps when it expects a backlog, and a commit that comes meanwhile has to wait. */
  @Test
  void silenceAfterAnOldTransactionIsNoBacklog() {
    ChangeListener farBehind =
        (ChangeListener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ChangeListener.class},
                (proxy, method, arguments) -> true);
    var output = new PgOutput(farBehind, "heartbeat", new Lsn(1, 0), true);

    output.handle(ByteBuffer.allocate(21).put(0, (byte) 'B'));

    assertThat(output.expectsBacklog()).isTrue();
    assertThat(output.expectsBacklog()).isFalse();
  }
}
