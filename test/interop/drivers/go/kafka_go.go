package main

import (
	"context"

	"github.com/segmentio/kafka-go"
)

func kafkaGo() commands {
	address := kafka.TCP(brokers...)
	driver := commands{}
	driver["create"] = func(args []string) error {
		topics := []kafka.TopicConfig{{Topic: args[0], NumPartitions: number(args[1]), ReplicationFactor: -1}}
		response, err := (&kafka.Client{Addr: address}).CreateTopics(background, &kafka.CreateTopicsRequest{Topics: topics})
		if err != nil {
			return err
		}
		return response.Errors[args[0]]
	}
	writer := &kafka.Writer{Addr: address}
	driver["produce"] = func(args []string) error {
		var messages []kafka.Message
		for _, value := range args[1:] {
			messages = append(messages, kafka.Message{Topic: args[0], Key: []byte(value), Value: []byte(value)})
		}
		return writer.WriteMessages(background, messages...)
	}
	driver["join"] = func(args []string) error {
		reader := kafka.NewReader(kafka.ReaderConfig{Brokers: brokers, GroupID: args[0], Topic: args[1]})
		driver.consume(func(ctx context.Context) error {
			message, err := reader.ReadMessage(ctx)
			if err == nil {
				printRecord(message.Partition, message.Offset, message.Value)
			}
			return err
		}, reader.Close)
		return nil
	}
	return driver
}
