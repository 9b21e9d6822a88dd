package dev.secperm.image;

import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An image's {@code /etc/passwd} and {@code /etc/group}. Of two lines for one name or id, the first counts. */
public record Accounts(List<Account> users, List<Group> groups) {
    private static final Pattern ID = Pattern.compile("[0-9]{1,10}");

    public record Account(String name, long uid, long gid, String home) {}

    public record Group(String name, long gid, List<String> members) {}

    static Accounts parse(String passwd, String group) {
        return new Accounts(
                rows(passwd)
                        .filter(row -> ID.matcher(row[3]).matches())
                        .map(row -> new Account(
                                row[0], Long.parseLong(row[2]), Long.parseLong(row[3]), row.length > 5 ? row[5] : "/"))
                        .toList(),
                rows(group)
                        .map(row -> new Group(row[0], Long.parseLong(row[2]), List.of(row[3].split(",", -1))))
                        .toList());
    }

    private static Stream<String[]> rows(String file) {
        return file.lines()
                .map(line -> (line.strip() + ":").split(":", -1))
                .filter(row -> row.length > 3
                        && !row[0].startsWith("#")
                        && ID.matcher(row[2]).matches());
    }

    public @Nullable Account withUid(@Nullable Long uid) {
        return users.stream()
                .filter(user -> uid != null && user.uid == uid)
                .findFirst()
                .orElse(null);
    }

    /** By its name or its number. */
    public @Nullable Account user(String word) {
        return ID.matcher(word).matches()
                ? withUid(Long.valueOf(word))
                : users.stream()
                        .filter(user -> user.name.equals(word))
                        .findFirst()
                        .orElse(null);
    }

    public @Nullable Long uid(String word) {
        Account user = user(word);
        return ID.matcher(word).matches() ? Long.valueOf(word) : user == null ? null : Long.valueOf(user.uid);
    }

    public @Nullable Long gid(String word) {
        return ID.matcher(word).matches()
                ? Long.valueOf(word)
                : groups.stream()
                        .filter(group -> group.name.equals(word))
                        .map(Group::gid)
                        .findFirst()
                        .orElse(null);
    }

    /** The groups that list a user. The runtimes leave out one that has the user's own name. */
    public List<Group> groupsOf(Account user) {
        return Lists.filter(groups, group -> group.members.contains(user.name) && !group.name.equals(user.name));
    }

    /** The two files, without passwords, comments and shells. */
    public String passwd() {
        return users.stream()
                .map(user -> user.name + ":x:" + user.uid + ":" + user.gid + "::" + user.home + ":\n")
                .collect(Collectors.joining());
    }

    public String group() {
        return groups.stream()
                .map(group -> group.name + ":x:" + group.gid + ":" + String.join(",", group.members) + "\n")
                .collect(Collectors.joining());
    }
}
