package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.MessageReader;
import com.mysql.cj.protocol.a.NativeConstants;
import com.mysql.cj.protocol.a.NativePacketHeader;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.result.Field;
import dev.rowferry.agent.dialect.JdbcReader;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BatchBuilder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Lets the driver run the statement, then takes the rows' packets from it undecoded: its own
 * getters make several objects for each value, and cost more than the server's whole scan.
 */
final class MysqlReader extends JdbcReader {
  MysqlReader(TypeMappings types) {
    super(types);
  }

  @Override
  public void read(Connection connection, Sql query, BatchBuilder rows) throws SQLException {
    JdbcConnection driver = connection.unwrap(JdbcConnection.class);
    try (PreparedStatement statement = driver.prepareStatement(query.jdbcText(types))) {
      query.bind(statement, types);
      statement.setFetchSize(Integer.MIN_VALUE);
      ResultSet result = statement.executeQuery();
      Field[] fields =
          ((com.mysql.cj.jdbc.result.ResultSetMetaData) result.getMetaData()).getFields();
      boolean complete = false;
      try {
        readPackets((NativeSession) driver.getSession(), new BinaryRows(fields, rows));
        // The packet that ended the rows is still there, and may be an error.
        if (result.next()) {
          throw new IllegalStateException("a row followed the end of the rows");
        }
        complete = true;
      } catch (IOException | CJException e) {
        throw new SQLException(e.getMessage(), "08S01", e);
      } finally {
        if (!complete) {
          // Or closing the statement would read all the rows that are left.
          driver.abortInternal();
        }
      }
    }
  }

  private static void readPackets(NativeSession session, BinaryRows rows) throws IOException {
    MessageReader<NativePacketHeader, NativePacketPayload> packets =
        session.getProtocol().getPacketReader();
    Optional<NativePacketPayload> buffer = Optional.of(new NativePacketPayload(1 << 16));
    while (true) {
      NativePacketHeader header = packets.probeHeader();
      // Only a row can be so long that it is split, and the driver cannot peek at those.
      if (header.getMessageSize() < NativeConstants.MAX_PACKET_SIZE
          && packets.probeMessage(buffer, header).getByteBuffer()[0] != 0) {
        return;
      }
      rows.add(packets.readMessage(buffer, packets.readHeader()).getByteBuffer());
    }
  }
}
