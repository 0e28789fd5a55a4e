package io.towtank.scenarios.report.format;

import io.towtank.scenarios.Conclusion;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Summaries as JUnit XML: a suite for each, and a case for each item. What is inconclusive is an error, never green. */
public final class JUnitXml {
    private JUnitXml() {}

    public static String of(List<Summary> summaries) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            open(xml, "testsuites", 0);
            for (Summary summary : summaries) {
                suite(xml, summary);
            }
            close(xml, 0);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private static void suite(XMLStreamWriter xml, Summary summary) throws XMLStreamException {
        List<Summary.Item> cases = new ArrayList<>(summary.items());
        String gaps = GapReport.text(summary.gaps(), Style.PLAIN, true);
        if (cases.stream().noneMatch(item -> item.conclusion() == summary.conclusion())) {
            cases.add(new Summary.Item("verdict", summary.conclusion(), summary.headline() + "\n" + gaps, ""));
        }
        open(xml, "testsuite", 1);
        xml.writeAttribute("name", line(summary.title()));
        xml.writeAttribute("tests", Integer.toString(cases.size()));
        xml.writeAttribute("failures", count(cases, Conclusion.FAILED));
        xml.writeAttribute("errors", count(cases, Conclusion.INCONCLUSIVE));
        xml.writeAttribute("skipped", count(cases, Conclusion.UNCHECKED));
        for (Summary.Item item : cases) {
            testCase(xml, summary.title(), item);
        }
        open(xml, "system-out", 2);
        xml.writeCharacters(lines(summary.headline() + "\n" + Table.of(summary.table())
                + summary.notes().stream().map(note -> note + "\n").collect(Collectors.joining()) + gaps));
        xml.writeEndElement();
        close(xml, 1);
    }

    private static void testCase(XMLStreamWriter xml, String suite, Summary.Item item) throws XMLStreamException {
        open(xml, "testcase", 2);
        xml.writeAttribute("classname", line(suite));
        xml.writeAttribute("name", line(item.name()));
        if (item.conclusion() != Conclusion.PASSED) {
            xml.writeStartElement(
                    switch (item.conclusion()) {
                        case FAILED -> "failure";
                        case INCONCLUSIVE -> "error";
                        case PASSED, UNCHECKED -> "skipped";
                    });
            xml.writeAttribute("message", line(item.text().lines().findFirst().orElse("")));
            xml.writeCharacters(lines(item.text() + (item.replay().isEmpty() ? "" : "\nReplay: " + item.replay())));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static String count(List<Summary.Item> cases, Conclusion conclusion) {
        return Long.toString(
                cases.stream().filter(item -> item.conclusion() == conclusion).count());
    }

    private static void open(XMLStreamWriter xml, String name, int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(name);
    }

    private static void close(XMLStreamWriter xml, int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    private static String line(String text) {
        return lines(Style.safe(text));
    }

    /** XML has no way to write a lone surrogate, U+FFFE or U+FFFF. */
    private static String lines(String text) {
        return Style.safeLines(text).replaceAll("[\\p{Cs}\\x{FFFE}\\x{FFFF}]", "?");
    }
}
