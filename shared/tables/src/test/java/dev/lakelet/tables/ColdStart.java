package dev.lakelet.tables;

public final class ColdStart {
    private ColdStart() {}

    /** As if the process had just started. */
    public static void forgetMetadata() {
        MetadataFiles.CACHE.invalidateAll();
        Manifests.CACHE.invalidateAll();
    }
}
