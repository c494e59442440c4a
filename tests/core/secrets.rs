use flightwake::internals::entry::{find, is_credential_file, mask};

use crate::support::{World, assert_has, assert_lacks};

/// Put together here, so that no scanner takes this file for a leak.
fn secrets() -> Vec<String> {
    let random = "q7Zk2Lm9Xv4Rt8Bn1Cw6Hy3Df5Gs0JpAe7Uo2Ki9Nx4Mb8Tz";
    let prefixed = [
        ("ghp_", 36),
        ("github_pat_", 48),
        ("glpat-", 20),
        ("xoxb-1234-", 24),
        ("AIza", 35),
        ("sk_live_", 24),
        ("sk-ant-api03-", 40),
        ("sk-", 48),
        ("npm_", 36),
        ("hf_", 34),
        ("AQ.", 48),
        ("ghs_12345_eyJhbGciOiJI.eyJzdWIiOiIx.", 40),
        ("glcbt-64_", 20),
        ("gloas-", 48),
        ("cfut_", 48),
        ("vcp_", 48),
        ("gsk_", 48),
        ("xai-", 48),
        ("cio", 32),
        ("AccountKey=", 44),
        ("Authorization: Bearer ", 30),
        ("aws_secret_access_key = ", 40),
        ("API_TOKEN=", 24),
        ("DB_PASSWORD=", 9),
        ("docker login --password ", 9),
        ("sshpass -p ", 9),
        ("mysqldump -u app -p", 9),
        ("curl -sS -u deploy:", 9),
        ("vercel deploy --token ", 24),
        ("https://hooks.slack.com/services/T0/B0/", 24),
        ("SG.aaaaaaaaaaaaaaaaaaaaaa.", 43),
        ("eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.", 43),
    ];
    let others = [
        ["api_key=", "0123456789abcdef0123456789abcdef"],
        ["DB_PASSWORD: ", "hunter2hunter2"],
        ["AKIA", "QWERTYUIOP123456"],
        ["postgres://app:", "hunter2@db.example.com/app"],
        ["-----BEGIN OPENSSH ", "PRIVATE KEY-----\nabc"],
    ];
    prefixed
        .iter()
        .map(|(start, len)| format!("{start}{}", &random[..*len]))
        .chain(others.iter().map(|parts| parts.concat()))
        .collect()
}

#[test]
fn each_sort_of_secret_is_found_and_masked() {
    for secret in secrets() {
        for text in [secret.clone(), format!("we used {secret} there"), format!("金鑰是{secret}。")] {
            assert_eq!(find(&text).len(), 1, "{text}");
            assert_lacks(&mask(&text), &secret);
        }
    }
}

#[test]
fn a_secret_is_still_found_inside_a_quoted_string() {
    let random = "q7Zk2Lm9Xv4Rt8Bn1Cw6Hy3D";
    let quoted = [format!(r#"{{"api_key": "{random}"}}"#), format!(r#"PGPASSWORD="{random}""#)];
    for secret in secrets().into_iter().chain(quoted) {
        let once = format!("{:?}", format!("first line\n{secret}"));
        for text in [format!("{once:?}"), once] {
            assert_eq!(find(&text).len(), 1, "{text}");
            assert_lacks(&mask(&text), random);
        }
    }
}

#[test]
fn a_file_of_credentials_is_known_by_the_words_of_its_path() {
    for path in ["secrets.yml", "clientSecret.json", ".env.local", "a/id_rsa", "tls.key", ".aws/config", ".pgpass"] {
        assert!(is_credential_file(path), "{path}");
    }
    assert_eq!(["tokenizer.js", "keyboard.md", "env.rs"].map(is_credential_file), [false; 3]);
}

#[test]
fn commit_ids_and_ordinary_prose_pass() {
    let prose = [
        "The bearer authentication-v2-middleware is slow",
        "Reverted in 9fceb02d0ae598e95dc970b74767f19372d61af8, token: 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "The password is checked in src/auth/password_reset_2024.rs; the secret: rotate-it-every-90-days",
        "Use postgres://app:${DB_PASSWORD}@db/app, https://user:***@example.com or ssh://git@example.com:22/a",
        "Set API_TOKEN=$TOKEN and PASSWORD=<yours>; tokens start with ghp_ or AKIA",
        "See http://localhost:3000/@scope/pkg and mail admin@example.com",
        "task-scheduler-v2-retries-until-the-queue-is-empty uses the key 550e8400-e29b-41d4-a716-446655440000",
        "The bearer token_refresh_handler takes token: RefreshTokenProviderFactory2",
    ];
    for text in prose {
        assert_eq!(find(text), [], "{text}");
    }
}

#[test]
fn a_secret_in_any_field_is_refused_before_any_object_is_written() {
    let repo = World::new().repo("r");
    let id = repo.decide("x");
    let (secret, objects) = (&secrets()[0], repo.git(&["count-objects"]));
    let cases: [(&[&str], &str); 8] = [
        (&["decide", "x", "--why"], "why"),
        (&["decide", "x", "--why", "y", "--tag"], "tag"),
        (&["remember"], "title"),
        (&["trap", "t", "--symptom", "s", "--cause", "c", "--evidence"], "evidence"),
        (&["record", "-m", "x", "--state"], "state"),
        (&["record", "-m", "x", "--verify"], "verify"),
        (&["revise", &id, "--revisit"], "revisit"),
        (&["retire", &id, "--why"], "why"),
    ];
    for (args, field) in cases {
        let refusal = repo.fw(&[args, &[secret]].concat()).fails(1);
        assert_has(&refusal, &format!("the {field} field"));
        assert_lacks(&refusal, secret);
    }
    assert_lacks(&repo.fw(&["decide", "x", secret]).fails(2), secret);
    assert_eq!(repo.git(&["count-objects"]), objects);
}

#[test]
fn one_false_alarm_can_be_allowed_and_is_carried_forward_for_others() {
    let repo = World::new().repo("r");
    let (allowed, other) = (&secrets()[0], &secrets()[1]);
    let refusal = repo.fw(&["record", "-m", "x", "--state", allowed]).fails(1);
    repo.git(&refusal.rsplit("git ").next().unwrap().split_whitespace().collect::<Vec<_>>());
    repo.ok(&["record", "-m", "x", "--state", allowed]);
    repo.fw(&["remember", other]).fails(1);
    repo.git(&["config", "--unset", "flightwake.allowSecret"]);
    repo.ok(&["record", "-m", "y"]);
}

#[test]
fn captured_output_is_masked() {
    let repo = World::new().repo("r");
    repo.write(
        ".git/output",
        format!("key {}\n{}\n{}", secrets()[0], secrets().pop().unwrap(), "more key material\n".repeat(40)),
    );
    let id = repo.id(&["record", "-m", "x", "--verify", "cat .git/output"]);
    assert_eq!(repo.json(&["show", &id])["output"], "key [masked]\n[masked]");
}

#[test]
fn a_command_that_only_says_where_its_password_is_holds_no_secret() {
    let commands = [
        r#"curl -u "deploy:$TOKEN_2" https://example.com:8443/v1"#,
        "docker run -u 1000:group1 -p3306:3306 mysql -p 3306:3306",
        "docker login --password-stdin registry2",
        "the --password option is ignored",
        "go test ./store/mysql -parallel=4",
        "docker run --name mysql -p127.0.0.1:3306:3306/tcp mysql:8",
        "hashed_password: Vec<u8>, user_password: varchar(255), forgot_password: /api/v2/forgot",
        "ssh-add --secret-key /home/deploy/keys/id_ed25519",
    ];
    commands.iter().for_each(|command| assert_eq!(find(command), [], "{command}"));
}

#[test]
fn every_password_of_a_line_is_found() {
    for start in ["mysql -uroot -p", "curl -u admin:"] {
        let masked = mask(&format!("was {start}hunter22x, then {start}hunter33y, now {start}$SECRET")).into_owned();
        assert_lacks(&masked, "hunter");
    }
}

#[test]
fn the_brief_masks_a_secret_in_a_commits_subject() {
    let repo = World::new().repo("r");
    repo.record("Start");
    repo.commit("a.txt", "a", &format!("Use {}", secrets()[0]));
    assert_has(&repo.ok(&["coldstart"]), "Use [masked]");
}

#[test]
fn a_password_is_masked_in_code_data_sql_and_command_lines() {
    let forms = [
        r#"password = "@""#,
        r#"let db_password: &str = "@";"#,
        r#"{"adminPassword": "@"}"#,
        "'password' => '@',",
        r#"config["password"] = "@""#,
        "password: @",
        "spring.datasource.password = @",
        "<password>@</password>",
        "DB_PASS=@",
        "Server=db;Pwd=@;",
        "ALTER USER app WITH PASSWORD '@';",
        "CREATE USER app IDENTIFIED BY '@';",
        "docker login -u app -p @",
        "redis-cli -h cache -a @ ping",
        "mongosh -u app -p @",
        "keytool -storepass @",
    ];
    for form in forms {
        for password in [["Xy7", "41-q9z"], ["Winter", "2031!"], ["kQzR", "vTxLpW"]].map(|halves| halves.concat()) {
            assert_eq!(mask(&form.replace('@', &password)), form.replace('@', "[masked]"));
        }
    }
}

#[test]
fn placeholders_stock_passwords_paths_and_names_pass() {
    let texts = [
        "postgres://user:password@host/db, postgres://postgres:postgres@localhost and amqp://shop:shop@queue",
        "https://oauth2:YOUR_TOKEN@example.com/org/repo",
        "TOKENIZER_MODEL=meta-llama/Llama-3-8B-Instruct AWS_SECRET_ID=prod/db/credentials-v2",
        "SECRETS_DIR=/run/secrets/app-v2/current PRIVATE_KEY_PATH=/etc/ssl/private/server01",
        r#"password = form.password2, password: z.string().min(8), password = os.environ["PW1"]"#,
        r#"{"password": "changeme"} POSTGRES_PASSWORD=password123 password: required"#,
        "--- PASS: TestLogin2 (0.01s)",
        "docker login -u app && docker run -p 8080:80/tcp app",
        "npm_config_registry and hf_hub_download_with_retries_and_a_long_name",
        &format!("ghp_{} or sk-ant-api03-put-your-own-key-here-before-you-run-it", "x".repeat(36)),
        &["A key must start with -----BEGIN ", "PRIVATE KEY----- (PKCS#8)"].concat(),
    ];
    texts.iter().for_each(|text| assert_eq!(find(text), [], "{text}"));
}

#[test]
fn a_fingerprint_is_the_hash_of_the_value_as_in_version_0_1() {
    let repo = World::new().repo("r");
    let (token, password) = (&secrets()[0], ["hunter2", "hunter2"].concat());
    for (text, value) in [(format!("Use {token}."), token), (format!("DB_PASSWORD={password};"), &password)] {
        repo.fw(&["remember", &text]).fails(1);
        repo.git(&[
            "config",
            "--add",
            "flightwake.allowSecret",
            &flightwake::internals::git::Oid::digest([value]).short(),
        ]);
        repo.ok(&["remember", &text]);
    }
}

#[test]
fn a_password_is_found_where_its_name_and_value_are_apart() {
    let forms = [
        "define('DB_PASSWORD', 'VALUE');",
        r#"props.put("db.password", "VALUE")"#,
        "ENV DB_PASSWORD VALUE",
        "set -gx PGPASSWORD VALUE",
        "env:\n- name: DB_PASSWORD\n  value: \"VALUE\"",
        r#"{"name": "DB_PASSWORD", "value": "VALUE"}"#,
        r#"<add key="SmtpPassword" value="VALUE" />"#,
    ];
    for form in forms {
        assert_eq!(mask(&form.replace("VALUE", "Xy7310-q482")), form.replace("VALUE", "[masked]"));
        for harmless in ["${DB_PASSWORD}", "changeme"] {
            assert_eq!(find(&form.replace("VALUE", harmless)), [], "{form}");
        }
    }
}

#[test]
fn the_name_of_an_algorithm_or_a_version_is_no_password() {
    for text in ["password: argon2id", "Reset password: v2-flow is broken", "password = pbkdf2-sha256"] {
        assert_eq!(find(text), [], "{text}");
    }
}
