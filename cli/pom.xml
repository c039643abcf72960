<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rowferry</groupId>
    <artifactId>rowferry</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rowferry-cli</artifactId>
  <description>The rowferry command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rowferry</groupId>
      <artifactId>rowferry-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rowferry</groupId>
      <artifactId>rowferry-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
