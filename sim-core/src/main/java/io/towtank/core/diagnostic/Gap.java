package io.towtank.core.diagnostic;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;

/**
 * Something that a real cluster would act on, in a way that could change where or whether pods run, and that is not
 * modelled. Declare one as a constant beside the code that reports it. A gap that bears on a question makes the answer
 * inconclusive.
 *
 * @param code the name by which users assume it away
 * @param summary when it arises, for the manual
 * @param hinders whether what is left out can only keep pods from serving, so that a loss that fails without it fails
 *     with it too
 */
public record Gap(String code, String summary, boolean hinders) {
    public Gap(String code, String summary) {
        this(code, summary, false);
    }

    public static Gap hindrance(String code, String summary) {
        return new Gap(code, summary, true);
    }

    /** This gap at one object. It bears on that object and its pods; a pod stands for its workload. */
    public Diagnostic about(Key<?> object, String text) {
        return new Diagnostic(Diagnostic.Severity.GAP, code, text, hinders).about(object);
    }

    /** This gap in the cluster as a whole. It bears on every question. */
    public Diagnostic everywhere(String text) {
        return new Diagnostic(Diagnostic.Severity.GAP, code, text, hinders).affectingAll();
    }

    /** As {@link #everywhere(String)}, at the place of a setting. */
    public Diagnostic everywhere(BadInputException complaint) {
        return everywhere("").saying(complaint);
    }
}
