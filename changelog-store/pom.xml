<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rowferry</groupId>
    <artifactId>rowferry</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rowferry-changelog-store</artifactId>
  <description>Rows, the change log format, and the folders that hold logs.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rowferry</groupId>
      <artifactId>rowferry-proto</artifactId>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.crypto.tink</groupId>
      <artifactId>tink</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rowferry</groupId>
      <artifactId>rowferry-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
