package dev.unstale.bench;

import dev.unstale.testkit.Daemon;

/** The packaged daemon, with default settings. */
public record DaemonContender(Daemon daemon) implements Contender {
  public static DaemonContender of(String databaseUrl, String cacheUrl, String mappings) {
    return new DaemonContender(Daemon.of(databaseUrl, cacheUrl, mappings).setup());
  }

  @Override
  public void launch() {
    daemon.launch();
  }

  @Override
  public boolean isReady() {
    return daemon.get("/readyz").status() == 200;
  }

  @Override
  public boolean isAlive() {
    return daemon.isAlive();
  }

  @Override
  public long pid() {
    return daemon.pid();
  }

  @Override
  public void pause() {
    daemon.pause();
  }

  @Override
  public void resume() {
    daemon.resume();
  }

  @Override
  public int stop() {
    return daemon.stop();
  }

  @Override
  public void kill() {
    daemon.kill();
  }

  @Override
  public String log() {
    return daemon.log() + "/readyz: " + daemon.get("/readyz") + "\n";
  }

  @Override
  public void close() {
    daemon.close();
  }
}
