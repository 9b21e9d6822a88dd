package dev.secperm.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Without a cluster the class is not even set up, so JUnit finds no empty field to warn of when it closes them. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = "secperm.kubeconfig", matches = ".+")
public @interface NeedsCluster {}
