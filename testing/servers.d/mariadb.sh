port=23307

client() { mariadb --no-defaults --socket="$dir/socket" -uroot "$@"; }

provide() {
  debian_provide mariadbd mariadb-server-core
  debian_provide mariadb mariadb-client-core
}

create() {
  as_server mariadb-install-db --no-defaults --datadir="$dir/data" --skip-test-db \
    --auth-root-authentication-method=normal --skip-name-resolve
}

serve() {
  launch mariadbd --no-defaults --datadir="$dir/data" --socket="$dir/socket" \
    --bind-address=127.0.0.1 --port=$port --skip-name-resolve --local-infile=ON \
    --character-set-server=utf8mb4 --log-bin=binlog --binlog-format=ROW --server-id=1 \
    --max-connections=1000 --max-allowed-packet=64M --innodb-buffer-pool-size=512M \
    --innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=OFF --innodb-flush-method=nosync \
    --innodb-file-per-table=OFF --debug-no-sync
}

ready() { client -e 'SELECT 1'; }

prepare() {
  client -e "CREATE USER rowferry IDENTIFIED BY 'ferry-secret';
    GRANT ALL ON *.* TO rowferry WITH GRANT OPTION;
    DROP USER IF EXISTS root@'127.0.0.1', root@'::1'"
}

settings() {
  echo "ROWFERRY_TEST_MARIADB_URL=jdbc:mysql://127.0.0.1:$port/?user=rowferry&password=ferry-secret"
}
