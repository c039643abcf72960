# For the test that puts a controller and its agents in separate network namespaces.
provide() { debian_provide ip iproute2; }

settings() { :; }
