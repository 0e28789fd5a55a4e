package io.towtank.core.cel;

import static io.towtank.core.cel.Functions.BOOL;
import static io.towtank.core.cel.Functions.INT;
import static io.towtank.core.cel.Functions.STRING;

import com.google.common.net.InetAddresses;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import io.towtank.core.api.rules.Formats;
import io.towtank.core.cel.Functions.ValueType;
import io.towtank.core.model.BadInputException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Kubernetes' functions for URLs, IP addresses and CIDR ranges. */
record Addresses(Functions functions) {
    private static final ValueType<URI> URL = new ValueType<>(OpaqueType.create("kubernetes.URL"), URI.class);
    private static final ValueType<InetAddress> IP = new ValueType<>(OpaqueType.create("net.IP"), InetAddress.class);
    private static final ValueType<Cidr> CIDR = new ValueType<>(OpaqueType.create("net.CIDR"), Cidr.class);

    private record Cidr(InetAddress address, int length) {
        static Cidr parse(String text) {
            if (!Formats.accepts("cidr", text)) {
                throw new BadInputException("network address parse error: " + text);
            }
            int slash = text.indexOf('/');
            return new Cidr(ip(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
        }

        Cidr masked() {
            int bits = address.getAddress().length * 8;
            BigInteger network = InetAddresses.toBigInteger(address)
                    .shiftRight(bits - length)
                    .shiftLeft(bits - length);
            return new Cidr(
                    bits == 32 ? InetAddresses.fromIPv4BigInteger(network) : InetAddresses.fromIPv6BigInteger(network),
                    length);
        }

        boolean containsIp(InetAddress other) {
            return other.getClass() == address.getClass()
                    && new Cidr(other, length).masked().equals(masked());
        }

        boolean containsRange(Cidr other) {
            return other.length >= length && containsIp(other.address);
        }
    }

    void addUrls() {
        functions.parser("url", "isURL", URL, Formats::uri);
        functions.method("getScheme", STRING, URL, url -> Objects.toString(url.getScheme(), ""));
        functions.method("getHost", STRING, URL, Addresses::host);
        functions.method("getHostname", STRING, URL, url -> host(url).replaceAll(":\\d*$|[\\[\\]]", ""));
        functions.method("getPort", STRING, URL, url -> host(url).replaceFirst("^.*?(:(\\d*))?$", "$2"));
        functions.method("getEscapedPath", STRING, URL, url -> Objects.toString(url.getRawPath(), ""));
        ValueType<?> query =
                new ValueType<>(MapType.create(SimpleType.STRING, ListType.create(SimpleType.STRING)), Map.class);
        functions.add("getQuery", true, query, List.of(URL), args -> query((URI) args[0]));
    }

    private static String host(URI url) {
        return Objects.toString(url.getAuthority(), "").replaceFirst(".*@", "");
    }

    private static Map<String, List<String>> query(URI url) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String pair : Objects.toString(url.getRawQuery(), "").split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                values.computeIfAbsent(URLDecoder.decode(parts[0], StandardCharsets.UTF_8), key -> new ArrayList<>())
                        .add(parts.length == 1 ? "" : URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
            }
        }
        return values;
    }

    void addIps() {
        functions.parser("ip", "isIP", IP, Addresses::ip);
        functions.function(
                "ip.isCanonical",
                BOOL,
                STRING,
                text -> InetAddresses.toAddrString(ip(text)).equals(text));
        functions.function("string", STRING, IP, InetAddresses::toAddrString);
        functions.method("family", INT, IP, address -> address.getAddress().length == 4 ? 4L : 6L);
        functions.method("isUnspecified", BOOL, IP, InetAddress::isAnyLocalAddress);
        functions.method("isLoopback", BOOL, IP, InetAddress::isLoopbackAddress);
        functions.method("isLinkLocalMulticast", BOOL, IP, InetAddress::isMCLinkLocal);
        functions.method("isLinkLocalUnicast", BOOL, IP, InetAddress::isLinkLocalAddress);
        functions.method(
                "isGlobalUnicast",
                BOOL,
                IP,
                address -> !(address.isAnyLocalAddress()
                        || address.isLoopbackAddress()
                        || address.isMulticastAddress()
                        || address.isLinkLocalAddress()
                        || InetAddresses.isMaximum(address)));
        functions.parser("cidr", "isCIDR", CIDR, Cidr::parse);
        functions.function(
                "string", STRING, CIDR, range -> InetAddresses.toAddrString(range.address()) + "/" + range.length());
        functions.method("containsIP", BOOL, CIDR, IP, Cidr::containsIp);
        functions.method("containsIP", BOOL, CIDR, STRING, (range, text) -> range.containsIp(ip(text)));
        functions.method("containsCIDR", BOOL, CIDR, CIDR, Cidr::containsRange);
        functions.method("containsCIDR", BOOL, CIDR, STRING, (range, text) -> range.containsRange(Cidr.parse(text)));
        functions.method("ip", IP, CIDR, Cidr::address);
        functions.method("masked", CIDR, CIDR, Cidr::masked);
        functions.method("prefixLength", INT, CIDR, range -> (long) range.length());
    }

    /** Parses the text without a lookup. Kubernetes refuses an IPv4 address that is written as IPv6. */
    private static InetAddress ip(String text) {
        if (!(Formats.accepts("ipv4", text) || Formats.accepts("ipv6", text))
                || InetAddresses.isMappedIPv4Address(text)) {
            throw new BadInputException("IP Address \"" + text + "\" parse error during conversion from string");
        }
        return InetAddresses.forString(text);
    }
}
