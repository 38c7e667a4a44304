package dev.lakelet.pulls;

import dev.lakelet.BusyException;
import dev.lakelet.RefusedException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A failure of the source that may pass, such as a lost connection. The step is repeated a few times. */
public final class DatabaseException extends RuntimeException {
    private static final String PASSWORD =
            "Give the password in a definition's `secret` or, for `lakelet pull` alone, in PGPASSWORD.";

    private final String state;

    private DatabaseException(String message, String state) {
        super(message);
        this.state = state;
    }

    /**
     * The exception that tells a state machine what to do. None keeps the driver's as its cause, since the details of a
     * server's error can quote rows.
     */
    static RuntimeException of(SQLException failure, DatabaseUrl url) {
        String state = String.valueOf(failure.getSQLState());
        ServerErrorMessage server = failure instanceof PSQLException known ? known.getServerErrorMessage() : null;
        String reason = String.valueOf(server == null ? failure.getMessage() : server.getMessage());
        String said = url + ": " + reason + (reason.endsWith(".") ? " " : ". ");
        if (isUntrusted(failure, reason)) {
            return new RefusedException(url + " did not prove that it is " + url.host() + " (" + reason + "). Use the"
                    + " host's name on its certificate, and name its authority with sslrootcert or `authorities`.");
        }
        return switch (state) {
            case "28P01" -> new RefusedException(said + PASSWORD);
            case "28000", "3D000" -> new RefusedException(said + "Check the URL, and the server's pg_hba.conf.");
            case "08004" ->
                new RefusedException(said
                        + (reason.contains("SSL")
                                ? "Turn TLS on there, or on a network that you trust add ?sslmode=disable to the URL."
                                : PASSWORD));
            case "42501" ->
                new RefusedException(said + "The user " + url.user() + " needs SELECT on every table that is pulled,"
                        + " and BYPASSRLS where rows have security policies.");
            case "42P01", "42703", "3F000" ->
                new RefusedException(said + "It was dropped or renamed during the pull. Pull again.");
            case "22021", "22P05" -> new RefusedException(said + "Some text is not valid in the database's encoding.");
            case "55P03", "53300", "57P03" -> new BusyException(said.strip());
            case "40001" ->
                new DatabaseException(said + "Turn on hot_standby_feedback on a replica that is pulled from.", state);
            default -> new DatabaseException(said.strip(), state);
        };
    }

    /** PostgreSQL's SQLSTATE. */
    String state() {
        return state;
    }

    private static boolean isUntrusted(SQLException failure, String reason) {
        return reason.contains("could not be verified by hostnameverifier")
                || Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                        .anyMatch(CertificateException.class::isInstance);
    }
}
