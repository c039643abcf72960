package dev.rowferry.store.folder;

import dev.rowferry.testing.TestBucket;

class S3FolderTest extends ObjectFolderContract {
  @Override
  TestBucket.Store store() {
    return TestBucket.Store.MINIO;
  }
}
