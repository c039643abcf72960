# From the root of a checkout: docker build -f deploy/Dockerfile -t rowferry .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dmaven.test.skip=true package \
 && mkdir /opt/rowferry \
 && tar -xzf cli/target/rowferry-*.tar.gz -C /opt/rowferry --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /opt/rowferry /opt/rowferry
# The first start writes the class archive, which every container then shares.
RUN ln -s /opt/rowferry/bin/rowferry /usr/local/bin/rowferry \
 && rowferry --version \
 && useradd --uid 10001 --home-dir /var/lib/rowferry rowferry \
 && install -d -o rowferry -m 0700 /var/lib/rowferry /invitations
ENV ROWFERRY_HOME=/var/lib/rowferry
USER 10001
WORKDIR /var/lib/rowferry
EXPOSE 7433
ENTRYPOINT ["rowferry"]
CMD ["--help"]
