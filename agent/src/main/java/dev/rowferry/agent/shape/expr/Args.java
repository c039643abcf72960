package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.Order;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.util.Arrays;

/** The arguments of an operation, at one row. */
final class Args {
  private final ColumnVector[] vectors;
  private final int[] rowMasks;
  private int row;

  Args(ColumnVector[] vectors) {
    this.vectors = vectors;
    rowMasks = Arrays.stream(vectors).mapToInt(vector -> vector.size() == 1 ? 0 : -1).toArray();
  }

  void moveTo(int position) {
    row = position;
  }

  int count() {
    return vectors.length;
  }

  boolean areConstant() {
    return Arrays.stream(rowMasks).allMatch(mask -> mask == 0);
  }

  boolean anyIsNull() {
    for (int i = 0; i < vectors.length; i++) {
      if (isNull(i)) {
        return true;
      }
    }
    return false;
  }

  ColumnVector vector(int arg) {
    return vectors[arg];
  }

  int row(int arg) {
    return row & rowMasks[arg];
  }

  boolean isNull(int arg) {
    return vectors[arg].isNull(row(arg));
  }

  long getLong(int arg) {
    return vectors[arg].getLong(row(arg));
  }

  double getDouble(int arg) {
    return vectors[arg].getDouble(row(arg));
  }

  /** An integer or a decimal. */
  BigDecimal decimal(int arg) {
    return vectors[arg].type().kind() == Kind.INTEGER
        ? BigDecimal.valueOf(getLong(arg))
        : Values.decimal(vectors[arg], row(arg));
  }

  /** An integer, or the digits of a decimal that is held as a long. */
  long unscaled(int arg) {
    long value = getLong(arg);
    if (value == Values.DECIMAL_NAN && vectors[arg].type().kind() == Kind.DECIMAL) {
      throw new BadValue("is not a finite number");
    }
    return value;
  }

  String string(int arg) {
    return Values.string(vectors[arg], row(arg));
  }

  byte[] array(int arg) {
    return vectors[arg].array();
  }

  int start(int arg) {
    return vectors[arg].offset(row(arg));
  }

  int end(int arg) {
    return vectors[arg].offset(row(arg) + 1);
  }

  int length(int arg) {
    return vectors[arg].length(row(arg));
  }

  int compare(Order order, int left, int right) {
    return order.compare(vectors[left], row(left), vectors[right], row(right));
  }

  void copy(int arg, ColumnVector out) {
    out.addFrom(vectors[arg], row(arg));
  }

  void append(int arg, Bytes out) {
    out.put(array(arg), start(arg), length(arg));
  }
}
