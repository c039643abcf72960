if [ "$set_name" = bench ]; then port=29100; else port=29000; fi

provide() { conda_provide minio minio-server; }

create() { as_server mkdir "$dir/data"; }

serve() {
  launch env MINIO_ROOT_USER=rowferry MINIO_ROOT_PASSWORD=ferry-secret MINIO_UPDATE=off \
    MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off \
    "$conda/bin/minio" server --quiet --address 127.0.0.1:$port "$dir/data"
}

ready() { alive && curl -fsS --noproxy '*' -m 2 http://127.0.0.1:$port/minio/health/cluster; }

settings() { echo "ROWFERRY_TEST_MINIO_URL=http://127.0.0.1:$port"; }
