package io.towtank.core.api.rules;

import com.google.common.net.InetAddresses;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Times;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code format} that the API server checks in a custom resource's strings. */
public final class Formats {
    private static final String UUID = "(?i)[0-9a-f]{8}-?[0-9a-f]{4}-?%s[0-9a-f]{3}-?%s[0-9a-f]{3}-?[0-9a-f]{12}";
    private static final String HEX = "[0-9a-f]";
    private static final String HOST_LABEL = "[\\p{L}\\p{S}0-9]([-\\p{L}\\p{S}0-9]{0,61}[\\p{L}\\p{S}0-9])?";
    private static final Pattern SPAN = Pattern.compile("(\\d{1,18}(?:\\.\\d+)?)\\s*([A-Za-zµ]+)");

    private Formats() {}

    /** A format that is not known accepts every text. */
    public static boolean accepts(String format, String text) {
        return switch (format.replace("-", "")) {
            case "date" -> text.length() == 10 && parses(() -> time(text));
            case "datetime" -> text.matches(".{10}[Tt]\\d\\d:\\d\\d:\\d\\d.+") && parses(() -> time(text));
            case "duration" -> parses(() -> duration(text));
            case "byte" ->
                text.length() % 4 == 0 && parses(() -> Base64.getDecoder().decode(text));
            case "uri" -> parses(() -> uri(text));
            case "uuid" -> text.matches(UUID.formatted(HEX, HEX));
            case "uuid3" -> text.matches(UUID.formatted("3", HEX));
            case "uuid4", "uuid5" -> text.matches(UUID.formatted(format.substring(format.length() - 1), "[89ab]"));
            case "email" -> text.matches("([^<>]*<)?(\"[^\"]+\"|[^\\s@<>]+)@[^\\s@<>]+>?");
            case "hostname" ->
                text.length() <= 255 && text.matches(HOST_LABEL + "|(" + HOST_LABEL + "\\.)+\\p{L}{2,63}");
            case "ipv4" -> text.contains(".") && isIp(text);
            case "ipv6" -> text.contains(":") && isIp(text);
            case "cidr" -> isCidr(text);
            case "mac" ->
                text.matches("(?i)" + HEX + "{2}([:-])" + HEX + "{2}((\\1" + HEX + "{2}){4}|(\\1" + HEX + "{2}){6}|(\\1"
                        + HEX + "{2}){18})|" + HEX + "{4}(\\." + HEX + "{4}){2,3}");
            case "hexcolor" -> text.matches("(?i)#?(" + HEX + "{3}){1,2}");
            case "bsonobjectid" -> text.matches("(?i)" + HEX + "{24}");
            case "k8sshortname" -> parses(() -> NameRules.label("", text));
            case "k8slongname" -> parses(() -> NameRules.subdomain("", text));
            default -> true;
        };
    }

    /** Reads a {@code date} or a {@code date-time}. */
    public static Instant time(String text) {
        return text.length() == 10
                ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
                : OffsetDateTime.parse(text).toInstant();
    }

    /** Reads Go's form, as in {@code 1h30m}, or words, as in {@code 3 days}. */
    public static Duration duration(String text) {
        double nanos = 0;
        boolean found = text.equals("0");
        Matcher part = SPAN.matcher(text);
        while (part.find()) {
            long unit = unit(part.group(2).toLowerCase(Locale.ROOT));
            found |= unit > 0;
            nanos += Double.parseDouble(part.group(1)) * (double) unit;
        }
        if (!found) {
            throw new BadInputException("unable to parse " + text + " as duration");
        }
        return Duration.ofNanos(Math.round(text.startsWith("-") ? -nanos : nanos));
    }

    private static long unit(String word) {
        return switch (word.replaceFirst("^(nano|micro|milli|sec|min|hour|day|week).*", "$1")) {
            case "ns", "nano" -> 1;
            case "us", "µs", "micro" -> 1000;
            case "ms", "milli" -> Times.MILLISECOND;
            case "s", "sec" -> Times.SECOND;
            case "m", "min" -> Times.MINUTE;
            case "h", "hr", "hour" -> Times.HOUR;
            case "d", "day" -> Times.DAY;
            case "w", "wk", "week" -> 7 * Times.DAY;
            default -> 0;
        };
    }

    /** Reads an absolute URI or an absolute path. Go allows more characters after the host than Java does. */
    public static URI uri(String text) {
        String origin = text.replaceFirst("(?s)^([^/]*//[^/?]*)?.*", "$1");
        String rest = Pattern.compile("[ \"<>\\\\^`{|}\\[\\]]")
                .matcher(text.substring(origin.length()))
                .replaceAll(found -> "%"
                        + HexFormat.of().withUpperCase().toHexDigits((byte)
                                found.group().charAt(0)));
        try {
            URI uri = new URI(origin + rest);
            if (uri.isAbsolute() || text.startsWith("/")) {
                return uri;
            }
            throw new URISyntaxException(text, "invalid URI for request");
        } catch (URISyntaxException malformed) {
            throw new BadInputException("URL parse error during conversion from string: " + malformed.getMessage());
        }
    }

    private static boolean isIp(String text) {
        return !text.contains("%") && InetAddresses.isInetAddress(text);
    }

    private static boolean isCidr(String text) {
        String[] parts = text.split("/", -1);
        return parts.length == 2
                && isIp(parts[0])
                && parts[1].matches("\\d{1,3}")
                && Integer.parseInt(parts[1]) <= (text.contains(":") ? 128 : 32);
    }

    private static boolean parses(Runnable parser) {
        try {
            parser.run();
            return true;
        } catch (BadInputException | DateTimeException | IllegalArgumentException malformed) {
            return false;
        }
    }
}
