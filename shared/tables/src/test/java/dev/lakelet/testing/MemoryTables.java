package dev.lakelet.testing;

import dev.lakelet.erasedkeys.ErasedKeys;
import dev.lakelet.storage.Bucket;
import dev.lakelet.tables.ColdStart;
import dev.lakelet.tables.Metastore;
import dev.lakelet.tables.Tables;
import dev.lakelet.tables.Transactions;
import java.util.Map;

/** Tables in memory. */
public class MemoryTables extends MemoryPorts {
    private final Metastore metastore;

    public MemoryTables() {
        this(Map.of());
    }

    public MemoryTables(Map<String, String> settings) {
        super(settings);
        this.metastore = new MemoryMetastore();
        for (Bucket bucket : Bucket.values()) {
            // The process's caches would hide from a test that a manifest which a table needs has been deleted.
            ((MemoryStore) storage().bucket(bucket)).onDelete(key -> {
                if (key.endsWith(".avro")) {
                    ColdStart.forgetMetadata();
                }
            });
        }
    }

    protected MemoryTables(MemoryTables same) {
        super(same);
        this.metastore = same.metastore;
    }

    public Metastore metastore() {
        return metastore;
    }

    public Tables tables() {
        return new Tables(metastore, storage());
    }

    public Transactions transactions() {
        return new Transactions(metastore, storage(), leases(), erasedKeys());
    }

    public ErasedKeys erasedKeys() {
        return new ErasedKeys(storage(), secrets());
    }
}
