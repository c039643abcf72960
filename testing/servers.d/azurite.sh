if [ "$set_name" = bench ]; then port=29101; else port=29001; fi
azurite=$root/azurite

provide() {
  [ -x "$azurite/node_modules/.bin/azurite-blob" ] && return
  command -v npm >/dev/null || conda_provide npm nodejs=22
  PATH=$PATH:$conda/bin npm install --silent --no-audit --no-fund --ignore-scripts \
    --prefix "$azurite" azurite@3.37
}

create() { :; }

# The account's key is "ferry-secret" in Base64.
serve() {
  launch env PATH="$PATH:$conda/bin" AZURITE_ACCOUNTS=rowferry:ZmVycnktc2VjcmV0 \
    "$azurite/node_modules/.bin/azurite-blob" --silent --disableTelemetry --skipApiVersionCheck \
    --blobHost 127.0.0.1 --blobPort $port --location "$dir"
}

ready() { alive && curl -sS --noproxy '*' -m 2 http://127.0.0.1:$port/; }

settings() { echo "ROWFERRY_TEST_AZURITE_URL=http://127.0.0.1:$port"; }
