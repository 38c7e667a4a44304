package dev.lakelet.local.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Json;
import dev.lakelet.RefusedException;
import java.io.File;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class InterpreterTest {
    private static final String TASK = "'Type':'Task','Resource':'${PlanFunction}'";

    private interface Handler {
        Object handle(JsonNode event) throws Exception;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Duration> sleeps = new CopyOnWriteArrayList<>();
    private Handler handler = event -> event;

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void everyStateMachineOfTheProjectIsImplemented() {
        assertThat(new File("../statemachines").list())
                .isNotEmpty()
                .allSatisfy(file -> Definition.load(file.replace(".asl.json", "")));
    }

    @Test
    void shapesInputAndOutputInTheOrderOfTheSpecification() throws Exception {
        JsonNode output = run("""
                'A':{%s,'InputPath':'$.in','Parameters':{'second.$':'$.list[1]','deep':[{'name.$':'$$.Execution.Name'}]},
                     'ResultSelector':{'got.$':'$.second','by.$':'$.deep[0].name'},
                     'ResultPath':'$.out.task','OutputPath':'$.out','Next':'B'},
                'B':{'Type':'Pass','Result':7,'ResultPath':null,'End':true}
                """.formatted(TASK), "{'in':{'list':[1,2]},'out':{'kept':true}}");

        assertThat(output).isEqualTo(json("{'kept':true,'task':{'got':2,'by':'test'}}"));
    }

    @Test
    void retriesWithBackoffThenCatchesWithLambdasCause() throws Exception {
        handler = _ -> {
            throw new RefusedException("no");
        };

        JsonNode output = run("""
                'A':{%s,'End':true,
                     'Retry':[{'ErrorEquals':['dev.lakelet.RefusedException'],'IntervalSeconds':2,'BackoffRate':3,
                               'MaxAttempts':3,'MaxDelaySeconds':10},{'ErrorEquals':['States.ALL']}],
                     'Catch':[{'ErrorEquals':['Other'],'Next':'Wrong'},
                              {'ErrorEquals':['States.TaskFailed'],'ResultPath':'$.failure','Next':'Right'}]},
                'Wrong':{'Type':'Fail'},'Right':{'Type':'Succeed'}
                """.formatted(TASK), "{}");

        assertThat(sleeps).map(Duration::toSeconds).containsExactly(2L, 6L, 10L);
        assertThat(output.at("/failure/Error").asText()).isEqualTo("dev.lakelet.RefusedException");
        assertThat(Json.read(output.at("/failure/Cause").asText(), JsonNode.class)
                        .path("errorMessage")
                        .asText())
                .isEqualTo("no");
    }

    @Test
    void jitterSpreadsTheDelaysBelowTheirBound() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        handler = _ -> 1 / (calls.incrementAndGet() / 20);

        run(
                "'A':{%s,'End':true,'Retry':[{'ErrorEquals':['States.ALL'],'MaxAttempts':30,'BackoffRate':1,'JitterStrategy':'FULL'}]}"
                        .formatted(TASK),
                "{}");

        assertThat(sleeps).hasSize(19).allMatch(sleep -> sleep.toMillis() < 1000);
        assertThat(sleeps.stream().distinct()).hasSizeGreaterThan(5);
    }

    @Test
    void aMapKeepsItsOrderAndItsConcurrency() throws Exception {
        CyclicBarrier threeAtOnce = new CyclicBarrier(3);
        AtomicInteger running = new AtomicInteger();
        handler = event -> {
            assertThat(running.incrementAndGet()).isLessThanOrEqualTo(3);
            threeAtOnce.await();
            running.decrementAndGet();
            return event.path("index").asText() + event.path("value").asText();
        };

        JsonNode output = run("""
                'A':{'Type':'Map','ItemsPath':'$.items','MaxConcurrencyPath':'$.width','End':true,
                     'ItemSelector':{'index.$':'$$.Map.Item.Index','value.$':'$$.Map.Item.Value'},
                     'ItemProcessor':{'StartAt':'B','States':{'B':{%s,'End':true}}}}
                """.formatted(TASK), "{'items':['a','b','c','d','e','f'],'width':3}");

        assertThat(output).isEqualTo(json("['0a','1b','2c','3d','4e','5f']"));
    }

    @Test
    void conversionsTakeTurnsOnTheCoresWhileOtherStepsStillStart() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        CountDownLatch coresTaken = new CountDownLatch(Math.min(cores, 30));
        CountDownLatch released = new CountDownLatch(1);
        AtomicInteger converting = new AtomicInteger();
        handler = event -> {
            switch (event.path("step").asText()) {
                case "convert" -> {
                    assertThat(converting.incrementAndGet()).isLessThanOrEqualTo(cores);
                    coresTaken.countDown();
                    released.await();
                    converting.decrementAndGet();
                }
                case "watch" -> coresTaken.await();
                default -> released.countDown();
            }
            return 0;
        };

        JsonNode output = run("""
                'A':{'Type':'Parallel','End':true,'Branches':[
                  {'StartAt':'M','States':{'M':{'Type':'Map','End':true,'ItemProcessor':
                    {'StartAt':'C','States':{'C':{%1$s,'Parameters':{'step':'convert'},'End':true}}}}}},
                  {'StartAt':'W','States':{'W':{%1$s,'Parameters':{'step':'watch'},'Next':'R'},
                                           'R':{%1$s,'Parameters':{'step':'release'},'End':true}}}]}
                """.formatted(TASK), Collections.nCopies(30, 0).toString());

        assertThat(output.path(0)).hasSize(30);
    }

    @Test
    void aFailedBranchDoesNotWaitForTheOthers() {
        handler = _ -> {
            new CountDownLatch(1).await();
            return 0;
        };

        assertThatThrownBy(() -> run("""
                        'A':{'Type':'Parallel','End':true,'Branches':[
                          {'StartAt':'Hold','States':{'Hold':{%s,'End':true}}},
                          {'StartAt':'F','States':{'F':{'Type':'Fail','Error':'Broke','CausePath':'$.why'}}}]}
                        """.formatted(TASK), "{'why':'because'}")).hasMessage("Broke: because");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'Variable':'$.n','NumericGreaterThanEquals':2                                            | true
            'Variable':'$.n','NumericLessThanPath':'$.n'                                             | false
            'Variable':'$.n','StringEquals':'2'                                                      | false
            'Variable':'$.s','StringLessThan':'b'                                                    | true
            'Not':{'Variable':'$.nothing','IsNull':true}                                             | false
            'And':[{'Variable':'$.gone','IsPresent':true},{'Variable':'$.gone','BooleanEquals':true}] | false
            'Or':[{'Variable':'$.s','IsNumeric':true},{'Variable':'$.gone','IsPresent':false}]        | true
            """)
    void chooses(String rule, boolean holds) throws Exception {
        run("""
                'A':{'Type':'Choice','Choices':[{%s,'Next':'Yes'}],'Default':'No'},
                'Yes':{'Type':'Wait','SecondsPath':'$.n','End':true},'No':{'Type':'Succeed'}
                """.formatted(rule), "{'n':2,'s':'a','nothing':null}");

        assertThat(sleeps).isEqualTo(holds ? List.of(Duration.ofSeconds(2)) : List.of());
    }

    @Test
    void noCatchSavesAnExecutionFromItsLimitsOrFromAMissingField() {
        String caught =
                "'A':{%s,%s'End':true,'Catch':[{'ErrorEquals':['States.ALL'],'Next':'B'}]},'B':{'Type':'Succeed'}";
        handler = _ -> "x".repeat(262_144);

        assertThatThrownBy(() -> run(caught.formatted(TASK, ""), "{}"))
                .hasMessageStartingWith("States.DataLimitExceeded");
        assertThatThrownBy(() -> run(caught.formatted(TASK, "'InputPath':'$.gone',"), "{}"))
                .hasMessageStartingWith("States.Runtime: The path $.gone");
        assertThatThrownBy(() -> run("'A':{'Type':'Pass','Next':'A'}", "{}"))
                .hasMessageContaining("25000 history events");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'Type':'Pass','Assign':{},'End':true                                 | the field Assign is not implemented
            'Type':'Pass','Parameters':{'a.$':'States.UUID()'},'End':true        | a path has only names and indexes
            'Type':'Pass','InputPath':'$.a[*]','End':true                        | a path has only names and indexes
            'Type':'Task','Resource':'arn:aws:states:::lambda:invoke','End':true | placeholder
            'Type':'Pass','Next':'Nowhere'                                       | there is no state
            'Type':'Pass'                                                        | either Next or End
            'Type':'Choice','Choices':[{'Variable':'$','StringMatches':'*','Next':'A'}] | StringMatches is not implemented
            'Type':'Map','End':true,'ItemProcessor':{'ProcessorConfig':{'Mode':'DISTRIBUTED'}} | only an inline Map
            """)
    void refusesWhatItDoesNotImplement(String state, String message) {
        assertThatThrownBy(() -> run("'A':{" + state + "}", "{}"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("at A", message);
    }

    static JsonNode json(String singleQuoted) {
        return Json.read(singleQuoted.replace('\'', '"'), JsonNode.class);
    }

    private JsonNode run(String states, String input) throws InterruptedException {
        LocalFunctions functions = new LocalFunctions(
                (_, _) -> (request, response, _) -> response.write(Json.bytes(handle(Json.MAPPER.readTree(request)))),
                threads,
                _ -> {});
        Definition definition = new Definition("machine", json("{'StartAt':'A','States':{" + states + "}}"));
        return new Interpreter(definition, functions, sleeps::add, threads).run("test", json(input));
    }

    private Object handle(JsonNode event) {
        try {
            return handler.handle(event);
        } catch (Exception e) {
            throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }
}
