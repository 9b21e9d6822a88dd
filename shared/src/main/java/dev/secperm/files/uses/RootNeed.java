package dev.secperm.files.uses;

import dev.secperm.evidence.Condition;
import dev.secperm.knowledge.Program;
import java.util.List;

/** The capabilities that a program which starts as root needs to leave root by itself. */
public record RootNeed(Program program, List<Condition> doubts) {}
