package io.towtank.scenarios.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/**
 * Makes the one X.509 certificate (RFC 5280) that the server needs. The JDK has no public API for that, and a library
 * would put Bouncy Castle or Kotlin on the class path of every user's tests. This code only writes DER.
 */
final class SelfSignedCertificate {
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OCTET_STRING = 0x04;
    private static final int OBJECT_ID = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;
    private static final int VERSION = 0xa0;
    private static final int EXTENSIONS = 0xa3;
    private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";
    private static final String SUBJECT_ALT_NAME = "551d11";

    private SelfSignedCertificate() {}

    /** The certificate never expires, since its key is discarded when the server stops. */
    static Certificate forLoopback(KeyPair keys) throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, der(OBJECT_ID, HexFormat.of().parseHex(ECDSA_WITH_SHA256)));
        byte[] name = new X500Principal("CN=towtank").getEncoded();
        byte[] hosts = der(
                SEQUENCE, der(DNS_NAME, "localhost".getBytes(US_ASCII)), der(IP_ADDRESS, new byte[] {127, 0, 0, 1}));
        byte[] extension =
                der(SEQUENCE, der(OBJECT_ID, HexFormat.of().parseHex(SUBJECT_ALT_NAME)), der(OCTET_STRING, hosts));
        byte[] content = der(
                SEQUENCE,
                der(VERSION, der(INTEGER, new byte[] {2})),
                der(INTEGER, new BigInteger(63, new SecureRandom()).setBit(0).toByteArray()),
                algorithm,
                name,
                der(
                        SEQUENCE,
                        der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                        der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII))),
                name,
                keys.getPublic().getEncoded(),
                der(EXTENSIONS, der(SEQUENCE, extension)));
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(content);
        byte[] signed = der(SEQUENCE, content, algorithm, der(BIT_STRING, new byte[] {0}, signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    /** Encodes a DER value, whose length must be below 65,536. */
    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            value.writeBytes(part);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (value.size() > 0xff) {
            out.write(0x82);
            out.write(value.size() >> 8);
        } else if (value.size() > 0x7f) {
            out.write(0x81);
        }
        out.write(value.size());
        out.writeBytes(value.toByteArray());
        return out.toByteArray();
    }
}
