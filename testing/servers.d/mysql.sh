if [ "$set_name" = bench ]; then
  port=24306
  tuning=(--skip-log-bin --innodb-buffer-pool-size=4G --innodb-redo-log-capacity=2G)
else
  port=23306
  tuning=(--log-bin=binlog --binlog-format=ROW --server-id=1 --sync-binlog=0 --max-connections=1000
    --innodb-buffer-pool-size=512M --innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=OFF
    --innodb-flush-method=nosync --innodb-file-per-table=OFF --innodb-log-writer-threads=OFF
    --max-allowed-packet=64M)
fi

client() { "$conda/bin/mysql" --no-defaults --socket="$dir/socket" -uroot "$@"; }

provide() { conda_provide mysqld mysql-server=8.4 mysql-client=8.4; }

create() { as_server "$conda/bin/mysqld" --no-defaults --initialize-insecure --datadir="$dir/data"; }

serve() {
  rm -f "$dir/socket.lock"
  launch "$conda/bin/mysqld" --no-defaults --datadir="$dir/data" --socket="$dir/socket" \
    --bind-address=127.0.0.1 --port=$port --mysqlx=OFF --local-infile=ON "${tuning[@]}"
}

ready() { client -e 'SELECT 1'; }

prepare() {
  client -e "CREATE USER rowferry IDENTIFIED BY 'ferry-secret';
    GRANT ALL ON *.* TO rowferry WITH GRANT OPTION"
}

settings() {
  echo "ROWFERRY_TEST_MYSQL_URL=jdbc:mysql://127.0.0.1:$port/?user=rowferry&password=ferry-secret"
  echo "ROWFERRY_TEST_MYSQL_BIN=$conda/bin"
}
