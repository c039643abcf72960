if [ "$set_name" = bench ]; then
  port=26432
  tuning=(-c shared_buffers=2GB -c max_wal_size=8GB)
else
  port=25432
  tuning=(-c wal_level=logical -c max_replication_slots=100 -c max_wal_senders=50
    -c max_connections=500 -c shared_buffers=256MB -c max_prepared_transactions=10
    -c fsync=off -c full_page_writes=off)
fi

# The default signal waits for every client to leave.
stop_signal=INT

provide() { conda_provide postgres postgresql=17; }

create() {
  echo ferry-secret >"$dir/password"
  as_server "$conda/bin/initdb" -D "$dir/data" -U rowferry --pwfile="$dir/password" \
    --auth=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8 --no-sync
}

serve() {
  rm -f "$dir/data/postmaster.pid"
  launch "$conda/bin/postgres" -D "$dir/data" -h 127.0.0.1 -p $port -k '' "${tuning[@]}"
}

ready() { alive && "$conda/bin/pg_isready" -h 127.0.0.1 -p $port -U rowferry -d postgres; }

settings() {
  echo "ROWFERRY_TEST_POSTGRESQL_URL=jdbc:postgresql://127.0.0.1:$port/postgres?user=rowferry&password=ferry-secret"
  echo "ROWFERRY_TEST_POSTGRESQL_BIN=$conda/bin"
}
