package dev.lakelet.infra;

import dev.lakelet.aws.Deployment;
import dev.lakelet.functions.Function;
import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.Bucket;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import software.amazon.awscdk.Aws;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.RemovalPolicy;
import software.amazon.awscdk.services.iam.Role;
import software.amazon.awscdk.services.iam.ServicePrincipal;
import software.amazon.awscdk.services.lambda.Architecture;
import software.amazon.awscdk.services.lambda.Code;
import software.amazon.awscdk.services.lambda.Runtime;
import software.amazon.awscdk.services.logs.LogGroup;
import software.amazon.awscdk.services.logs.RetentionDays;
import software.constructs.Construct;

/** The Lambda functions, each with a role of its own that starts with no right to any table. */
final class Functions {
    /** No size is over 3,008 MB, which is all that a new account may use. */
    enum Size {
        /** For steps that mostly wait on services. The quick compiler alone gives the shortest cold start. */
        WAITING(1769, 1),
        /** For one chunk, which is done before the optimizing compiler has earned back its own time. */
        CHUNK(2048, 1),
        /** For steps that can go through data for minutes, and so have that compiler and a second core for it. */
        COMPUTING(3008, 4);

        private final int megabytes;
        private final int compilerLevel;

        Size(int megabytes, int compilerLevel) {
            this.megabytes = megabytes;
            this.compilerLevel = compilerLevel;
        }
    }

    private record Defined(software.amazon.awscdk.services.lambda.Function lambda, Rights rights) {}

    private final Map<Function, Defined> defined = new EnumMap<>(Function.class);
    private final Construct scope;
    private final Deployment names;
    private final StackSettings settings;
    private final Code code;

    Functions(Construct scope, Deployment names, StackSettings settings, Path zip) {
        this.scope = scope;
        this.names = names;
        this.settings = settings;
        this.code = Code.fromAsset(zip.toAbsolutePath().toString());
    }

    Rights define(Function function, Size size) {
        return define(function, size, _ -> {});
    }

    /** @param adjust for a shorter timeout than 15 minutes, a dead-letter queue, a VPC and the like */
    Rights define(
            Function function, Size size, Consumer<software.amazon.awscdk.services.lambda.Function.Builder> adjust) {
        String id = function.placeholder();
        LogGroup logs = LogGroup.Builder.create(scope, id + "Logs")
                .logGroupName("/aws/lambda/" + names.named(function.label()))
                .retention(RetentionDays.ONE_MONTH)
                .removalPolicy(RemovalPolicy.DESTROY)
                .build();
        Role role = Role.Builder.create(scope, id + "Role")
                .assumedBy(new ServicePrincipal("lambda.amazonaws.com"))
                .build();
        logs.grantWrite(role);
        software.amazon.awscdk.services.lambda.Function.Builder builder =
                software.amazon.awscdk.services.lambda.Function.Builder.create(scope, id)
                        .functionName(names.named(function.label()))
                        .runtime(Runtime.JAVA_25)
                        .architecture(Architecture.ARM_64)
                        .code(code)
                        .handler(function.handler().getName())
                        .memorySize(size.megabytes)
                        .timeout(Duration.minutes(15))
                        .environment(environment(size))
                        .logGroup(logs)
                        .role(role);
        adjust.accept(builder);
        Rights rights = new Rights(names, role)
                .objects(List.of("s3:PutObject"), Bucket.STATE, Workspace.FOLDER + "*/failures/*");
        defined.put(function, new Defined(builder.build(), rights));
        return rights;
    }

    /** For a feature that gives another's function more to do. */
    Rights rights(Function function) {
        return require(function).rights();
    }

    software.amazon.awscdk.services.lambda.Function get(Function function) {
        return require(function).lambda();
    }

    private Defined require(Function function) {
        return Objects.requireNonNull(defined.get(function), () -> "The stack has not defined " + function + " yet");
    }

    private Map<String, String> environment(Size size) {
        Map<String, String> variables = new TreeMap<>();
        variables.put(Deployment.STACK_VARIABLE, Aws.STACK_ID);
        variables.put(Deployment.SETTINGS_VARIABLE, settings.lakeSettingsJson());
        // Reflection would otherwise generate a class for each kind of record, which takes a tenth of a cold call.
        variables.put(
                "JAVA_TOOL_OPTIONS",
                "-Djdk.reflect.useNativeAccessorOnly=true -XX:+TieredCompilation -XX:TieredStopAtLevel="
                        + size.compilerLevel);
        variables.put("POWERTOOLS_SERVICE_NAME", names.name());
        variables.put("POWERTOOLS_METRICS_NAMESPACE", Monitoring.METRICS_NAMESPACE);
        variables.put("AWS_EMF_ENVIRONMENT", "Lambda");
        return variables;
    }
}
