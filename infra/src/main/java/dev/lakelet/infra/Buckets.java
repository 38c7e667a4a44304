package dev.lakelet.infra;

import dev.lakelet.aws.Deployment;
import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.Expiry;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.RemovalPolicy;
import software.amazon.awscdk.services.s3.BlockPublicAccess;
import software.amazon.awscdk.services.s3.BucketEncryption;
import software.amazon.awscdk.services.s3.CfnBucket;
import software.amazon.awscdk.services.s3.LifecycleRule;
import software.amazon.awscdk.services.s3.ObjectOwnership;
import software.constructs.Construct;

/** The four zones' buckets and the state bucket. No rule expires anything in a zone that holds tables. */
final class Buckets {
    private static final int SCRATCH_DAYS = 7;

    private final Map<Bucket, software.amazon.awscdk.services.s3.Bucket> buckets = new EnumMap<>(Bucket.class);

    Buckets(Construct scope, Deployment names) {
        for (Bucket bucket : Bucket.values()) {
            buckets.put(bucket, create(scope, Ids.of(bucket.label()) + "Bucket", names.bucket(bucket)));
        }
        // Empty objects stay, since Stitch stops loading once its blank challenge file is gone.
        get(Bucket.TRANSIENT)
                .addLifecycleRule(LifecycleRule.builder()
                        .objectSizeGreaterThan(1)
                        .expiration(Duration.days(Expiry.UPLOADS.toDays()))
                        .build());
        Expiry.STATE.forEach(
                rule -> expire(Bucket.STATE, rule.prefix(), rule.age().toDays()));
        expire(Bucket.STATE, Workspace.FOLDER, SCRATCH_DAYS);
        expire(Bucket.STATE, Deployment.RESULTS, SCRATCH_DAYS);
        // The construct's own switch would add a Python function to the stack just to set this.
        CfnBucket uploads = (CfnBucket)
                Objects.requireNonNull(get(Bucket.TRANSIENT).getNode().getDefaultChild());
        uploads.addPropertyOverride("NotificationConfiguration.EventBridgeConfiguration.EventBridgeEnabled", true);
        // CloudFormation's schema has this size as a string, and the construct writes a number.
        uploads.addPropertyOverride("LifecycleConfiguration.Rules.1.ObjectSizeGreaterThan", "1");
    }

    software.amazon.awscdk.services.s3.Bucket get(Bucket bucket) {
        return Objects.requireNonNull(buckets.get(bucket));
    }

    void expire(Bucket bucket, String prefix, long days) {
        get(bucket)
                .addLifecycleRule(LifecycleRule.builder()
                        .prefix(prefix.isEmpty() ? null : prefix)
                        .expiration(Duration.days(days))
                        .build());
    }

    private static software.amazon.awscdk.services.s3.Bucket create(Construct scope, String id, String name) {
        software.amazon.awscdk.services.s3.Bucket bucket = software.amazon.awscdk.services.s3.Bucket.Builder.create(
                        scope, id)
                .bucketName(name)
                .encryption(BucketEncryption.S3_MANAGED)
                .blockPublicAccess(BlockPublicAccess.BLOCK_ALL)
                .objectOwnership(ObjectOwnership.BUCKET_OWNER_ENFORCED)
                .enforceSsl(true)
                // A first deployment that fails removes them, or their names would block the second.
                .removalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE)
                .build();
        bucket.addLifecycleRule(LifecycleRule.builder()
                .abortIncompleteMultipartUploadAfter(Duration.days(2))
                .build());
        return bucket;
    }
}
