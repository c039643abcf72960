provide() { debian_provide chromium chromium fonts-liberation; }

settings() { echo "ROWFERRY_TEST_CHROMIUM=$(command -v chromium)"; }
