package dev.unstale.source.mysql;

import dev.unstale.source.Spot;

/**
 * A place in one server's binlog. Another server's binlog has other places, but a failover is swept
 * anyway, so GTIDs would add nothing.
 *
 * @param fileCreatedAt in epoch seconds, or 0 if not known. After a reset or a restore the same
 *     names are used again, and this tells the files apart.
 */
record BinlogPosition(String file, long offset, long fileCreatedAt) implements Spot {
  private static final int OFFSET_BITS = 40;

  static BinlogPosition parse(String text) {
    int colon = text.lastIndexOf(':');
    int at = text.lastIndexOf('@');
    return new BinlogPosition(
        text.substring(0, colon),
        Long.parseLong(text.substring(colon + 1, at)),
        Long.parseLong(text.substring(at + 1)));
  }

  /** A number that grows along the log. */
  long order() {
    return (Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10) << OFFSET_BITS)
        + offset;
  }

  @Override
  public String part() {
    return file;
  }

  @Override
  public String place(long at) {
    return file + ":" + at;
  }

  @Override
  public String text() {
    return place(offset) + "@" + fileCreatedAt;
  }
}
